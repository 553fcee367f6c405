// Usage: generate PANELS_FOLDER. Prints the dashboard.
import { readBlocks } from "./blocks";
import { dashboard } from "./dashboard";

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error("name the folder of Ridge's panel definitions");
console.log(JSON.stringify(dashboard(readBlocks(folder)), null, 2));
