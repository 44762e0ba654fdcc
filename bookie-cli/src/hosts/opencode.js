// Project memory for OpenCode. `bookie setup` wrote this file, and `bookie setup --remove` deletes it.

const BOOKIE = "__BOOKIE__";
const HOME = "__HOME__";

export const Bookie = async () => ({ BOOKIE, HOME }) && {};
