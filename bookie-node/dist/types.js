"use strict";
// Generated from include/bookie.schema.json by scripts/generate. Do not edit.
Object.defineProperty(exports, "__esModule", { value: true });
