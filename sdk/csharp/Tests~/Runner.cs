using System;
using System.Linq;
using System.Reflection;

namespace Tandem.Tests
{
    /// <summary>Runs each public method of each class whose name ends in Tests. There is no NuGet, and so no test framework.</summary>
    static class Runner
    {
        public static string Vectors, Server, TlsPort;

        static int Main(string[] args)
        {
            Vectors = args[0];
            Server = args[1];
            if (args.Contains("--abandon")) return LifetimeTests.Abandoned().Connected ? 0 : 1;
            TlsPort = args[2];
            MethodInfo[] tests = typeof(Runner).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            int failed = 0;
            foreach (MethodInfo test in tests)
                try { test.Invoke(null, null); }
                catch (TargetInvocationException e)
                {
                    Console.WriteLine($"FAIL {test.Name}: {e.InnerException}");
                    failed++;
                }
            Console.WriteLine($"{tests.Length - failed} of {tests.Length} tests passed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }
    }

    static class Assert
    {
        public static void That(bool holds, string what)
        {
            if (!holds) throw new InvalidOperationException("expected " + what);
        }

        public static void Equal<T>(T got, T wanted, string what = "") => That(Equals(got, wanted), $"{wanted}, but got {got} {what}");

        public static void Fails(ErrorCode code, Action action, string what = "") => Equal(Failure(action)?.Code, code, what);

        /// <summary>Any other exception fails the test.</summary>
        public static TandemException Failure(Action action)
        {
            try { action(); }
            catch (TandemException e) { return e; }
            return null;
        }
    }

    static class Hex
    {
        public static byte[] Bytes(object hex) => Enumerable.Range(0, ((string)hex).Length / 2).Select(i => Convert.ToByte(((string)hex).Substring(2 * i, 2), 16)).ToArray();
        public static string Of(byte[] bytes) => BitConverter.ToString(bytes ?? Array.Empty<byte>()).Replace("-", "").ToLowerInvariant();
    }
}
