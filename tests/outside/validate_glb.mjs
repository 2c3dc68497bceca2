// Prints the Khronos validator's errors for a glb file, and fails if there are any.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(process.argv[2])));
for (const { severity, code, pointer, message } of issues.messages) {
  if (severity === 0) console.log(`${code} at ${pointer}: ${message}`);
}
process.exitCode = issues.numErrors > 0 ? 1 : 0;
