import { describeExactness } from "./exactness.ts";

describeExactness("ladybugdb");
