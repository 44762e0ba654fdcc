"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.ask = ask;
async function ask(complete, { id, system, prompt }) {
    try {
        return { id, text: await complete({ system, prompt }) };
    }
    catch (thrown) {
        const message = typeof thrown === "string" ? thrown : thrown?.message;
        return { id, error: message || "no cause was given" };
    }
}
