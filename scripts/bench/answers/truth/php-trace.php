<?php
// Runs the tests of the package in the current folder, with Xdebug's trace of its calls going to descriptor 3.
// Then writes functions.json: where each function is declared, and what it overrides. Its arguments name libraries.

function declaration(ReflectionFunctionAbstract $function): array
{
    return ['file' => (string) $function->getFileName(), 'endLine' => (int) $function->getEndLine(), 'name' => $function->name];
}

/** @return ReflectionClass[] Its parents and interfaces, and the traits of all. */
function ancestors(ReflectionClass $class): array
{
    $direct = array_filter([$class->getParentClass(), ...array_values($class->getInterfaces() + $class->getTraits())]);
    return array_merge($direct, ...array_map('ancestors', $direct));
}

function writeFunctions(string $file): void
{
    $functions = [];
    foreach (get_defined_functions()['user'] as $name) {
        $functions[$name] = [declaration(new ReflectionFunction($name))];
    }
    foreach ([...get_declared_classes(), ...get_declared_traits()] as $name) {
        $class = new ReflectionClass($name);
        $traced = $class->isAnonymous() ? "{anonymous-class:{$class->getFileName()}:{$class->getStartLine()}-{$class->getEndLine()}}" : $name;
        $ancestors = ancestors($class);
        foreach ($class->getMethods() as $method) {
            if ($method->class !== $name) {
                continue;
            }
            $having = array_filter($ancestors, fn ($each) => $each->hasMethod($method->name));
            $others = array_map(fn ($each) => declaration($each->getMethod($method->name)), $having);
            $all = array_unique([declaration($method), ...$others], SORT_REGULAR);
            $functions[strtolower(str_replace(dirname($file) . '/', '', "$traced::$method->name"))] = array_values($all);
        }
    }
    file_put_contents($file, json_encode($functions, JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE));
}

/** Loads classes as Composer would. It comes first, so that the package is not taken from Debian's copy of it. */
function autoloadPackage(string $root): void
{
    $manifest = json_decode(file_get_contents("$root/composer.json"), true);
    $all = array_merge_recursive($manifest['autoload']['psr-4'], $manifest['autoload-dev']['psr-4'] ?? []);
    spl_autoload_register(function (string $class) use ($root, $all) {
        foreach ($all as $prefix => $folders) {
            foreach (str_starts_with($class, $prefix) ? (array) $folders : [] as $folder) {
                $file = "$root/$folder/" . strtr(substr($class, strlen($prefix)), '\\', '/') . '.php';
                if (is_file($file)) {
                    require_once $file;
                    return;
                }
            }
        }
    }, true, true);
}

$root = getcwd();
require 'PHPUnit/Autoload.php';
foreach (array_slice($argv, 1) as $library) {
    require "$library/autoload.php";
}
autoloadPackage($root);
// The tests' own set-up asks for this file.
mkdir('vendor');
touch('vendor/autoload.php');

register_shutdown_function(function () use ($root) {
    xdebug_stop_trace();
    writeFunctions("$root/functions.json");
});
xdebug_set_filter(XDEBUG_FILTER_TRACING, XDEBUG_PATH_INCLUDE, ["$root/"]);
xdebug_start_trace('/dev/fd/3', XDEBUG_TRACE_COMPUTERIZED | XDEBUG_TRACE_NAKED_FILENAME | XDEBUG_TRACE_APPEND);
$_SERVER['argv'] = ['phpunit', '--do-not-cache-result', '--colors=never', '--no-coverage'];
PHPUnit\TextUI\Command::main(false);
