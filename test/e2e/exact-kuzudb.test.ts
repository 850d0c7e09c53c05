import { describeExactness } from "./exactness.ts";

describeExactness("kuzudb");
