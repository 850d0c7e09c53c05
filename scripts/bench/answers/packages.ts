// The published packages that answers are scored on.

export type Language = "python" | "typescript" | "go" | "java" | "rust" | "csharp" | "kotlin" | "c" | "cpp" | "php";

export interface Package {
  /** TypeScript stands for JavaScript too. */
  language: Language;
  name: string;
  /** As its registry's client takes it. */
  spec: string;
  /** Its misses were never looked at while the rules were written. */
  heldOut?: true;
  /** What sort of application it is. A library has none. */
  application?: "React" | "CommonJS" | "Django" | "FastAPI";
  /** The folder of an npm application that is built from its source, if that is not `dist`. */
  built?: string;
  /** The `paths` of a tsconfig.json that its repository has and its tarball lacks. */
  paths?: Record<string, string[]>;
  /** The options with which CMake configures it. */
  cmake?: string[];
}

export const PACKAGES: Package[] = [
  { language: "python", name: "flask", spec: "flask==3.1.0" },
  { language: "python", name: "httpx", spec: "httpx==0.27.2" },
  { language: "python", name: "jinja", spec: "jinja2==3.1.4" },
  { language: "python", name: "requests", spec: "requests==2.32.3", heldOut: true },
  { language: "python", name: "click", spec: "click==8.1.7", heldOut: true },
  { language: "typescript", name: "rxjs", spec: "rxjs@7.8.2" },
  { language: "typescript", name: "zod", spec: "zod@4.1.12" },
  { language: "typescript", name: "query-core", spec: "@tanstack/query-core@5.90.2" },
  { language: "typescript", name: "mobx", spec: "mobx@6.13.5" },
  { language: "typescript", name: "ajv", spec: "ajv@8.17.1", heldOut: true },
  { language: "go", name: "gin", spec: "github.com/gin-gonic/gin@v1.10.0" },
  { language: "go", name: "zap", spec: "go.uber.org/zap@v1.27.0" },
  { language: "go", name: "bbolt", spec: "go.etcd.io/bbolt@v1.3.11" },
  { language: "go", name: "client_golang", spec: "github.com/prometheus/client_golang@v1.20.5", heldOut: true },
  { language: "c", name: "libuv", spec: "libuv1=1.44.2-1+deb12u1" },
  { language: "c", name: "jansson", spec: "jansson=2.14-2", cmake: ["-DJANSSON_BUILD_DOCS=OFF"] },
  {
    language: "c",
    name: "libevent",
    spec: "libevent=2.1.12-stable-8",
    cmake: ["-DEVENT__DISABLE_OPENSSL=ON"],
    heldOut: true,
  },
  {
    language: "cpp",
    name: "leveldb",
    spec: "leveldb=1.23-4",
    cmake: ["-DLEVELDB_BUILD_TESTS=OFF", "-DLEVELDB_BUILD_BENCHMARKS=OFF"],
  },
  { language: "cpp", name: "yaml-cpp", spec: "yaml-cpp=0.7.0+dfsg-8", cmake: ["-DYAML_CPP_BUILD_TESTS=OFF"] },
  { language: "cpp", name: "ninja", spec: "ninja-build=1.11.1-2~deb12u1" },
  { language: "cpp", name: "jsoncpp", spec: "libjsoncpp=1.9.5-4", heldOut: true },
  { language: "java", name: "gson", spec: "com.google.code.gson:gson:2.11.0" },
  { language: "java", name: "jsoup", spec: "org.jsoup:jsoup:1.18.1" },
  { language: "java", name: "commons-io", spec: "commons-io:commons-io:2.17.0" },
  { language: "java", name: "commons-text", spec: "org.apache.commons:commons-text:1.12.0" },
  { language: "java", name: "commons-lang", spec: "org.apache.commons:commons-lang3:3.17.0", heldOut: true },
  { language: "kotlin", name: "okhttp", spec: "com.squareup.okhttp3:okhttp:4.12.0" },
  { language: "kotlin", name: "exposed", spec: "org.jetbrains.exposed:exposed-core:0.56.0" },
  { language: "kotlin", name: "kotlinpoet", spec: "com.squareup:kotlinpoet:1.12.0", heldOut: true },
  { language: "csharp", name: "newtonsoft-json", spec: "newtonsoft-json=6.0.8+dfsg-1.1" },
  { language: "csharp", name: "keepass", spec: "keepass2=2.47+dfsg-2", heldOut: true },
  { language: "rust", name: "ignore", spec: "ignore@0.4.23" },
  { language: "rust", name: "regex-syntax", spec: "regex-syntax@0.8.5" },
  { language: "rust", name: "minijinja", spec: "minijinja@2.5.0", heldOut: true },
  { language: "php", name: "commonmark", spec: "php-league-commonmark=2.3.9-1+deb12u1" },
  { language: "php", name: "php-parser", spec: "php-parser=4.15.4-1" },
  { language: "php", name: "twig", spec: "php-twig=3.5.1-1+deb12u3", heldOut: true },
  { language: "typescript", name: "volto", spec: "@plone/volto@19.3.0", application: "React", built: "types" },
  { language: "typescript", name: "decap", spec: "decap-cms-core@3.5.0", application: "React", heldOut: true },
  { language: "typescript", name: "pm2", spec: "pm2@5.4.3", application: "CommonJS" },
  { language: "typescript", name: "node-red", spec: "@node-red/runtime@4.0.8", application: "CommonJS", heldOut: true },
  { language: "python", name: "hyperkitty", spec: "hyperkitty==1.3.12", application: "Django" },
  { language: "python", name: "helpdesk", spec: "django-helpdesk==1.2.0", application: "Django", heldOut: true },
  { language: "python", name: "fractal", spec: "fractal-server==2.10.0", application: "FastAPI" },
  { language: "python", name: "lnbits", spec: "lnbits==1.0.0", application: "FastAPI", heldOut: true },
];

export function packageNamed(name: string): Package {
  const found = PACKAGES.find((each) => each.name === name);
  if (!found) throw new Error(`There is no package called ${name}.`);
  return found;
}
