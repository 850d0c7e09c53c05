import { describeExactness } from "./exactness.ts";

describeExactness("falkordb");
