// The package's own face. Importing it does not load the addon, so a broken addon cannot stop Pi from starting.
export * from "../../bookie-node/dist/index.js";
