using System;
using System.Runtime.InteropServices;

namespace Tandem.Links
{
    /// <summary>
    /// Keeps .NET's garbage collector and Go apart on Linux. The collector stops threads with a signal. Loading a Go library
    /// moves its handler to a stack that it overflows (dotnet/runtime#127320), so the handler is put back. It must not run
    /// on a goroutine's small stack either, so the signal is held while a thread is in the library. Mono needs neither.
    /// </summary>
    readonly struct SignalGuard : IDisposable
    {
        const int Block = 0, Unblock = 1, AmpleBytes = 256;

#if UNITY_5_3_OR_NEWER
        public static bool IsNeeded => false;
#else
        public static readonly bool IsNeeded = Type.GetType("Mono.Runtime") == null && RuntimeInformation.IsOSPlatform(OSPlatform.Linux);
#endif

        static byte[] signals;
        [ThreadStatic] static int depth;

        /// <summary>Makes the library's first call.</summary>
        public static bool Load(Func<bool> call)
        {
            if (!IsNeeded) return call();
            int signal = __libc_current_sigrtmin();
            var handler = new byte[AmpleBytes];
            signals = new byte[AmpleBytes];
            if (sigaddset(signals, signal) != 0 || sigaction(signal, null, handler) != 0) return false;
            using (Hold()) return call() && sigaction(signal, handler, null) == 0;
        }

        public static SignalGuard Hold()
        {
            if (IsNeeded && depth++ == 0) pthread_sigmask(Block, signals, null);
            return default(SignalGuard);
        }

        public void Dispose()
        {
            if (IsNeeded && --depth == 0) pthread_sigmask(Unblock, signals, null);
        }

        [DllImport("libc")] static extern int __libc_current_sigrtmin();
        [DllImport("libc")] static extern int sigaddset([In, Out] byte[] set, int signal);
        [DllImport("libc")] static extern int sigaction(int signal, byte[] action, [Out] byte[] old);
        [DllImport("libc")] static extern void pthread_sigmask(int how, byte[] set, byte[] old); // it fails only for a wrong how
    }
}
