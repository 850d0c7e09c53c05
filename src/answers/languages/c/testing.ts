// Which files of C and C++ are tests, and what runs without being named.
import type { Testing } from "../../binding/language.ts";
import { directIncludes } from "./includes.ts";

export const testing: Testing = {
  loads: (file, { project }) => directIncludes(file, project),
};
