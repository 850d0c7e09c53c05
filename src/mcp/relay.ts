// The only process that Pi starts for the served MCP server: it joins its stdio to the extension's socket.
import { createConnection } from "node:net";

const socket = createConnection(process.argv[2] ?? "");
process.stdin.pipe(socket).pipe(process.stdout);
socket.on("error", (error) => console.error(`pi-codegraphcontext is not listening: ${error.message}`));
socket.on("close", (failed) => process.exit(failed ? 1 : 0));
