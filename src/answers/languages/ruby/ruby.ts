// Ruby, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  [(class name: [(constant) @name (scope_resolution name: (_) @name)]) (module name: [(constant) @name (scope_resolution name: (_) @name)])] @definition.class
  [(method name: (_) @name) (singleton_method name: (_) @name)] @definition.function
  (call method: (_) @reference.call)
`;

export const ruby = taggedLanguage("ruby", TAGS);
