<?php
// Prints the definitions and the names in the PHP files of the current folder, as JSON for php.ts.
// A class's name is bound here. A call is left open, with the lines on which a trace may report it.
require 'PhpParser/autoload.php';

use PhpParser\{Error, Node, NodeTraverser, NodeVisitorAbstract, ParserFactory};
use PhpParser\Node\{Expr, Stmt};
use PhpParser\NodeVisitor\{NameResolver, ParentConnectingVisitor};

final class Lister extends NodeVisitorAbstract
{
    public string $file;
    public array $targets = [];
    public array $sites = [];
    /** The keys of the classes, by their full names in lower case. */
    public array $classes = [];

    private function site(string $name, Node $at, array $more = []): void
    {
        $site = ['name' => $name, 'file' => $this->file, 'line' => $at->getStartLine(), 'isCall' => false, 'means' => null];
        $this->sites[] = $more + $site;
    }

    private function call(string $name, Node $at, Expr\CallLike $call, bool $isVirtual): void
    {
        $lines = [$call->getStartLine(), $call->getEndLine()];
        $this->site($name, $at, $call->isFirstClassCallable() ? [] : ['isCall' => true] + compact('lines', 'isVirtual'));
    }

    private function define(Node $node): void
    {
        [$name, $line] = [$node->name->name, $node->name->getStartLine()];
        $isClass = $node instanceof Stmt\ClassLike;
        $this->targets[] = compact('name', 'line') + ['file' => $this->file, 'endLine' => $isClass ? 0 : $node->getEndLine()];
        if ($isClass) {
            $this->classes[$node->namespacedName->toLowerString()][] = "$this->file:$line:$name";
        }
    }

    private function construct(Expr\New_ $node): void
    {
        $isNamed = $node->class instanceof Node\Name && $node->class->toLowerString() !== 'static';
        if ($isNamed || $node->class instanceof Stmt\Class_) {
            $this->call('__construct', $node, $node, false);
        } else {
            $this->site('__construct', $node, ['lines' => [$node->getStartLine(), $node->getEndLine()]]);
        }
    }

    public function leaveNode(Node $node): void
    {
        $parent = $node->getAttribute('parent');
        if (($node instanceof Stmt\ClassLike && $node->name) || $node instanceof Stmt\ClassMethod || $node instanceof Stmt\Function_) {
            $this->define($node);
        } elseif ($node instanceof Expr\New_) {
            $this->construct($node);
        } elseif ($node instanceof Node\Attribute) {
            $this->site('__construct', $node);
        } elseif ($node instanceof Expr\FuncCall) {
            if ($node->name instanceof Node\Name) {
                $this->call($node->name->getLast(), $node->name, $node, false);
            }
        } elseif ($node instanceof Expr\CallLike && $node->name instanceof Node\Identifier) {
            $isFixed = $node instanceof Expr\StaticCall && $node->class instanceof Node\Name && $node->class->toLowerString() !== 'static';
            $this->call($node->name->name, $node->name, $node, !$isFixed);
        } elseif ($node instanceof Node\Name\FullyQualified && !$parent instanceof Expr\FuncCall && !$parent instanceof Expr\ConstFetch) {
            $this->site($node->getLast(), $node, ['isCall' => $parent instanceof Expr\New_, 'class' => $node->toLowerString()]);
        } elseif ($node instanceof Node\Scalar\String_ && preg_match('/^(?:[\w\\\\]*(?:::|@|\\\\))?(\w+)$/', $node->value, $found)) {
            $this->site($found[1], $node);
        }
        // PHPUnit calls what these tags name.
        preg_match_all('/@(?:dataProvider|depends)\s+(?:\S+::)?(\w+)/', $node->getDocComment()?->getText() ?? '', $found);
        foreach ($found[1] as $name) {
            $this->site($name, $node);
        }
        // `new self` and `new static` construct the class around them.
        if ($node instanceof Node\Name && $parent instanceof Expr\New_ && in_array($node->toLowerString(), ['self', 'static'])) {
            for ($class = $parent; $class && !$class instanceof Stmt\ClassLike; $class = $class->getAttribute('parent'));
            if ($class?->name) {
                $this->site($class->name->name, $node, ['class' => $class->namespacedName->toLowerString()]);
            }
        }
    }
}

$parser = (new ParserFactory())->create(ParserFactory::PREFER_PHP7);
$lister = new Lister();
$files = [];
foreach (explode("\0", shell_exec("git ls-files -z '*.php'"), -1) as $file) {
    $lister->file = $file;
    try {
        $tree = $parser->parse(file_get_contents($file));
        foreach ([new NameResolver(), new ParentConnectingVisitor(), $lister] as $visitor) {
            $traverser = new NodeTraverser();
            $traverser->addVisitor($visitor);
            $tree = $traverser->traverse($tree);
        }
        $files[] = $file;
    } catch (Error) {
        // A file that is not read is not judged.
    }
}
$bound = fn (array $site) => isset($site['class']) ? ['means' => $lister->classes[$site['class']] ?? []] + $site : $site;
echo json_encode(['files' => $files, 'targets' => $lister->targets, 'sites' => array_map($bound, $lister->sites)], JSON_THROW_ON_ERROR);
