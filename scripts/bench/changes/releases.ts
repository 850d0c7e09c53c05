// Part `releases`: counts the false alarms of `changes`.
// Each package's releases are committed one after the other, and `changes --since` reviews each against the one before.
// A published release is taken to be unbroken, so any sure row is a false alarm.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fetchInto } from "../answers/fetch.ts";
import { type Package, packageNamed } from "../answers/packages.ts";
import { logMiss } from "../flags.ts";
import { scoreEach } from "../groups.ts";
import { digest, keptFolder } from "../kept.ts";
import { type Row, total } from "../measure.ts";
import { type Answer, lacking, withCopy, withServer } from "../product.ts";
import { commit, output } from "../programs.ts";

const VERSIONS = {
  flask: "2.2.0 2.2.2 2.2.3 2.2.5 2.3.0 2.3.2 2.3.3 3.0.0 3.0.1 3.0.3 3.1.0",
  httpx: "0.23.1 0.23.3 0.24.0 0.24.1 0.25.0 0.25.1 0.25.2 0.26.0 0.27.0 0.27.2 0.28.0",
  click: "8.0.0 8.0.1 8.0.2 8.0.4 8.1.0 8.1.3 8.1.4 8.1.7 8.1.8 8.2.0",
  rxjs: "6.5.5 6.6.0 6.6.7 7.0.0 7.1.0 7.2.0 7.3.0 7.4.0 7.5.0 7.5.7 7.6.0 7.8.0 7.8.2",
  mobx: "6.10.1 6.10.2 6.11.0 6.12.0 6.12.3 6.13.0 6.13.5 6.13.7 6.15.0",
  ajv: "8.1.0 8.2.0 8.3.0 8.4.0 8.5.0 8.6.0 8.7.0 8.8.0 8.9.0 8.10.0 8.11.0 8.12.0 8.13.0 8.17.1",
  gin: "1.4.0 1.5.0 1.6.3 1.7.0 1.7.7 1.8.1 1.9.0 1.9.1 1.10.0 1.11.0",
  zap: "1.15.0 1.16.0 1.17.0 1.18.1 1.19.0 1.20.0 1.21.0 1.22.0 1.23.0 1.24.0 1.25.0 1.26.0 1.27.0",
  client_golang: "1.13.1 1.14.0 1.15.0 1.16.0 1.17.0 1.18.0 1.19.0 1.20.0 1.20.5 1.21.0 1.22.0",
  jsoup: "1.14.3 1.15.1 1.15.3 1.15.4 1.16.1 1.16.2 1.17.1 1.17.2 1.18.1",
  "commons-text": "1.6 1.8 1.9 1.10.0 1.11.0 1.12.0",
  "commons-lang": "3.12.0 3.13.0 3.14.0 3.15.0 3.16.0 3.17.0",
  ignore: "0.4.18 0.4.20 0.4.21 0.4.22 0.4.23",
};

/** What `changes` says of one release. Undefined for a build that has no `changes`. */
type Review = Pick<Answer, "changed" | "broken"> | undefined;

/** A repository in which each release is a commit, tagged `release-VERSION`. */
function historyOf(each: Package, versions: string[]): string {
  return keptFolder(`releases/${each.name}.${digest(versions.join()).slice(0, 8)}`, (root) => {
    for (const version of versions) {
      for (const name of readdirSync(root)) if (name !== ".git") rmSync(join(root, name), { recursive: true });
      fetchInto({ ...each, spec: each.spec.replace(/[\d.]+$/, version) }, root);
      // Archives give all files one time, so git would take a file of unchanged size for unchanged.
      rmSync(join(root, ".git/index"), { force: true });
      commit(root, version);
      output("git", ["tag", `release-${version}`], root);
    }
  });
}

function measure(each: Package): Promise<Review[]> {
  const versions: string[] = VERSIONS[each.name].split(" ");
  return withCopy(historyOf(each, versions), (sandbox, root) =>
    withServer(sandbox, root, async (server) => {
      if (!server.has("changes")) return versions.slice(1).map(() => undefined);
      const reviews = [];
      for (const [at, version] of versions.slice(1).entries()) {
        output("git", ["checkout", "--quiet", "--force", `release-${version}`], root);
        const review = await server.askForAll("changes", { since: `release-${versions[at]}` });
        for (const { certainty, name, file, line, problem } of review.broken)
          logMiss(each, `${certainty} alarm`, `${versions[at]} to ${version}: ${name}`, `${file}:${line}`, problem);
        reviews.push(review);
      }
      return reviews;
    }),
  );
}

function describe(results: Review[][]): string {
  const reviews = results.flat();
  if (!reviews[0]) return `${reviews.length} changes; ${lacking("changes")}`;
  const alarms = ["sure", "possible"].map((wanted) => {
    const counts = reviews.map(({ broken }) => broken.filter(({ certainty }) => certainty === wanted).length);
    return `${counts.filter(Boolean).length} with a ${wanted} alarm (${total(counts, Number)} rows)`;
  });
  const changed = total(reviews, (review) => review.changed.length);
  return [`${reviews.length} changes, of ${changed} definitions`, ...alarms].join("; ");
}

export const benchReleases = (report: (row: Row) => void) =>
  scoreEach(Object.keys(VERSIONS).map(packageNamed), { title: "releases", measure, describe }, report);
