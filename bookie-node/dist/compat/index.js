"use strict";
var __createBinding = (this && this.__createBinding) || (Object.create ? (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    var desc = Object.getOwnPropertyDescriptor(m, k);
    if (!desc || ("get" in desc ? !m.__esModule : desc.writable || desc.configurable)) {
      desc = { enumerable: true, get: function() { return m[k]; } };
    }
    Object.defineProperty(o, k2, desc);
}) : (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    o[k2] = m[k];
}));
var __exportStar = (this && this.__exportStar) || function(m, exports) {
    for (var p in m) if (p !== "default" && !Object.prototype.hasOwnProperty.call(exports, p)) __createBinding(exports, m, p);
};
Object.defineProperty(exports, "__esModule", { value: true });
exports.createConceptWithPolicy = exports.createConcept = exports.captureEvidenceWithPolicy = exports.captureEvidence = exports.amendConceptWithPolicy = exports.amendConcept = void 0;
__exportStar(require("./checkpoint.js"), exports);
__exportStar(require("./concept.js"), exports);
__exportStar(require("./export.js"), exports);
__exportStar(require("./inspect.js"), exports);
__exportStar(require("./recall.js"), exports);
__exportStar(require("./search.js"), exports);
__exportStar(require("./validate.js"), exports);
var write_js_1 = require("./write.js");
Object.defineProperty(exports, "amendConcept", { enumerable: true, get: function () { return write_js_1.amendConcept; } });
Object.defineProperty(exports, "amendConceptWithPolicy", { enumerable: true, get: function () { return write_js_1.amendConceptWithPolicy; } });
Object.defineProperty(exports, "captureEvidence", { enumerable: true, get: function () { return write_js_1.captureEvidence; } });
Object.defineProperty(exports, "captureEvidenceWithPolicy", { enumerable: true, get: function () { return write_js_1.captureEvidenceWithPolicy; } });
Object.defineProperty(exports, "createConcept", { enumerable: true, get: function () { return write_js_1.createConcept; } });
Object.defineProperty(exports, "createConceptWithPolicy", { enumerable: true, get: function () { return write_js_1.createConceptWithPolicy; } });
