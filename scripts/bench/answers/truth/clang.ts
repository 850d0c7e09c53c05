// The truth for C and C++, from libclang. CMake says how each file is compiled, and writes the generated headers into
// a scratch folder. So the package that we are asked about has neither those nor a compile_commands.json.
import { join } from "node:path";
import { keptFolder } from "../../kept.ts";
import { inCopyOf, inScratch, output } from "../../programs.ts";
import type { Package } from "../packages.ts";
import type { Truth } from "../truth.ts";

const VERSION = "18.1.1";

export function clangTruth(root: string, { cmake = [] }: Package): Truth {
  const library = keptFolder(`tools/libclang-${VERSION}`, (folder) =>
    output("python", ["-m", "pip", "install", "--target", folder, `libclang==${VERSION}`], folder),
  );
  // The wheel has none of a compiler's own headers, such as stddef.h.
  const builtIn = output("gcc", ["-print-file-name=include"], root).trim();
  return inCopyOf(root, (copy) =>
    inScratch((build) => {
      output("cmake", ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", ...cmake, copy], build);
      const program = join(import.meta.dirname, "clang_truth.py");
      return JSON.parse(output("env", [`PYTHONPATH=${library}`, "python", "-P", program, build, builtIn], copy));
    }),
  );
}
