// npm runs this when it packs the package or installs it from Git or a folder, all of which need the addon.
// It also runs it for `npm ci` in a checkout, which is only meant to fetch the development tools.
const { npm_command: command, npm_config_local_prefix: project } = process.env;
if (command !== "ci" || project !== process.cwd()) await import("./build-addon.mjs");
