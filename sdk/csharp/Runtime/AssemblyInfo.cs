using System.Reflection;
using System.Runtime.CompilerServices;

[assembly: AssemblyVersion("1.0.0")]
[assembly: InternalsVisibleTo("Tandem.Tests")]
[assembly: InternalsVisibleTo("Tandem.Unity")]
