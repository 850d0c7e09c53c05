// The facts that the bridge knows too. src/bridge/core/constants.py says what each of them is.
import values from "../bridge/core/constants.json" with { type: "json" };

export const CONSTANTS = values;
