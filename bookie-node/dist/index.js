"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Vault = exports.Memory = exports.BookieError = void 0;
var error_js_1 = require("./error.js");
Object.defineProperty(exports, "BookieError", { enumerable: true, get: function () { return error_js_1.BookieError; } });
var memory_js_1 = require("./memory.js");
Object.defineProperty(exports, "Memory", { enumerable: true, get: function () { return memory_js_1.Memory; } });
var vault_js_1 = require("./vault.js");
Object.defineProperty(exports, "Vault", { enumerable: true, get: function () { return vault_js_1.Vault; } });
