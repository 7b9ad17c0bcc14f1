using System.Reflection;
using System.Runtime.CompilerServices;

[assembly: AssemblyVersion("0.1.0")]
[assembly: InternalsVisibleTo("Tandem.Tests")]
