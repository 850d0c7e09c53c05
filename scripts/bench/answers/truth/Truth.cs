// Prints the truth from Roslyn for the C# files below the current folder. Using a property counts as calling it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var files = Directory.EnumerateFiles(".", "*.cs", SearchOption.AllDirectories).Select(path => path[2..]).Order().ToList();
var trees = files.Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), path: file)).ToList();
// The package's dependencies are absent, so what involves them has no meaning.
var library = Directory.GetFiles(args[0], "*.dll").Select(file => MetadataReference.CreateFromFile(file));
var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true);
var compilation = CSharpCompilation.Create("package", trees, library, options);
var targets = new List<object>();
var sites = new List<object>();

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    var file = tree.FilePath;
    foreach (var node in tree.GetRoot().DescendantNodes(node => node is not UsingDirectiveSyntax))
    {
        if (NameOf(node) is { } declared)
            targets.Add(new { name = declared.ValueText, file, line = LineOf(declared.GetLocation()) });
        if (node is not SimpleNameSyntax name) continue;
        var symbol = model.GetSymbolInfo(name).Symbol;
        var isCall = symbol is IPropertySymbol || IsCalled(name);
        sites.Add(new { name = name.Identifier.ValueText, file, line = LineOf(name.GetLocation()), isCall, means = KeysOf(symbol) });
    }
    // The compiler cannot tell what a name means in a branch of `#if` that it leaves out.
    foreach (var left in tree.GetRoot().DescendantTrivia().Where(each => each.IsKind(SyntaxKind.DisabledTextTrivia)))
        foreach (var name in Regex.Matches(left.ToString(), @"\w+").Select(word => word.Value).Distinct())
            sites.Add(new { name, file, line = LineOf(left.GetLocation()), isCall = false, means = (string[])null });
}
Console.WriteLine(JsonSerializer.Serialize(new { files, targets, sites }));

static int LineOf(Location place) => place.GetLineSpan().StartLinePosition.Line + 1;

static SyntaxToken? NameOf(SyntaxNode node) => node switch
{
    BaseTypeDeclarationSyntax type => type.Identifier,
    MethodDeclarationSyntax method => method.Identifier,
    PropertyDeclarationSyntax property => property.Identifier,
    _ => null,
};

static bool IsCalled(SyntaxNode node) => node.Parent switch
{
    MemberAccessExpressionSyntax access => access.Name == node && IsCalled(access),
    MemberBindingExpressionSyntax access => IsCalled(access),
    QualifiedNameSyntax qualified => qualified.Right == node && IsCalled(qualified),
    InvocationExpressionSyntax or ObjectCreationExpressionSyntax or AttributeSyntax => true,
    _ => false,
};

static string[] KeysOf(ISymbol symbol)
{
    if (symbol is null or IErrorTypeSymbol) return null;
    if (symbol is IMethodSymbol method)
        symbol = method.MethodKind == MethodKind.Constructor ? method.ContainingType : method.ReducedFrom ?? method;
    var places = symbol.OriginalDefinition.Locations.Where(place => place.IsInSource);
    return places.Select(place => $"{place.SourceTree.FilePath}:{LineOf(place)}:{symbol.Name}").ToArray();
}
