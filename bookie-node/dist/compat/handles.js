"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.locate = locate;
exports.withVault = withVault;
const promises_1 = require("node:fs/promises");
const node_path_1 = require("node:path");
const node_url_1 = require("node:url");
const vault_js_1 = require("../vault.js");
const KEPT_OPEN = 8;
/** By real path, the least recently used first. An open handle keeps its index, so a call reads only what changed. */
const handles = new Map();
/** The real path, or the absolute one when there is none: opening that says what is wrong. */
async function locate(root) {
    const path = root instanceof URL ? (0, node_url_1.fileURLToPath)(root) : root;
    if (typeof path !== "string" || path === "")
        throw new TypeError("root must be a path or a file URL");
    return (0, promises_1.realpath)(path).catch(() => (0, node_path_1.resolve)(path));
}
function closeSpare() {
    for (const [root, { opening, users }] of handles) {
        if (handles.size <= KEPT_OPEN)
            return;
        if (users > 0)
            continue;
        handles.delete(root);
        void opening.then((vault) => vault.close());
    }
}
async function withVault(root, work) {
    const handle = handles.get(root) ?? { opening: vault_js_1.Vault.open({ root }), users: 0 };
    handles.delete(root);
    handles.set(root, handle);
    handle.users += 1;
    try {
        const vault = await handle.opening.catch((error) => {
            handles.delete(root);
            throw error;
        });
        return await work(vault);
    }
    finally {
        handle.users -= 1;
        closeSpare();
    }
}
