using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Threading;
using Tandem.Links;
using Tandem.Motion;

namespace Tandem.Tests
{
    static class LifetimeTests
    {
        public static void AHundredClientsLeaveNoThreadAndNoSocket()
        {
            foreach (Transport transport in new[] { Transport.WebSocket, Transport.Udp })
            {
                int before = Directory.GetDirectories("/proc/self/task").Length;
                for (int i = 0; i < 100; i++)
                {
                    INetwork network = RealNetwork.For(transport);
                    using (var client = new Client(Runner.Server, new ClientOptions { Transport = transport }, network))
                        if (i % 4 != 0) // the others are disposed while they dial
                        {
                            client.Wait(client.Create());
                            Assert.That(i > 1 || Threads(network) > 0 && Sockets() > 0, "a live client to be counted");
                        }
                    Assert.Equal(Threads(network), 0, $"threads after client {i} over {transport}");
                }
                Pair.Until(() => Sockets() == 0, () => { });
                // The runtimes, Go's too, start a few of their own. A leak would be one for each client.
                Assert.That(Directory.GetDirectories("/proc/self/task").Length - before < 20, "no thread that the client does not know of");
            }
            Assert.That(tandem_live_handles(out UIntPtr handles) == 0 && handles == UIntPtr.Zero, "no handle of the C library's to be open");
        }

        public static void AQuietPollAllocatesNothing()
        {
            using (var pair = new Pair())
            using (Tracker first = new Tracker(pair.Ada, "dog"), second = new Tracker(pair.Bo, "dog"))
            {
                RoomObject dog = pair.Ada.Client.Wait(pair.Ada.Spawn("dog"));
                pair.Until(() => pair.Bo.Objects.Count == 1);
                Func<bool, long> allocated = moving =>
                {
                    long before = GC.GetAllocatedBytesForCurrentThread();
                    for (int frame = 0; frame < 100; frame++, Thread.Sleep(2))
                    {
                        pair.Ada.Client.Poll();
                        pair.Bo.Client.Poll();
                        if (moving) first.Set(dog, new Pose { Position = new Vec3(Math.Sin(pair.Ada.Time.TotalSeconds), 0, 0) });
                        second.TryGet(pair.Bo.Objects[0], out Pose _);
                    }
                    return GC.GetAllocatedBytesForCurrentThread() - before;
                };
                Assert.That(allocated(true) > 0, "the first poses to be counted");
                allocated(false); // the dog stops, and buffers reach their sizes
                allocated(false);
                Assert.Equal(allocated(false), 0);
            }
        }

        // This crashed .NET at once: see SignalGuard.
        public static void TheCollectorCanStopBusyThreadsBesideTheCLibrary()
        {
            using (var pair = new Pair())
            {
                long digits = 0;
                bool done = false;
                var busy = new Thread(() =>
                {
                    for (int i = 0; !Volatile.Read(ref done); i++) digits += i.ToString(System.Globalization.CultureInfo.InvariantCulture).Length;
                });
                busy.Start();
                for (int i = 0; i < 100; i++, pair.Bo.Client.Poll()) GC.Collect(0);
                Volatile.Write(ref done, true);
                busy.Join();
                pair.Bo.Client.Wait(pair.Bo.Spawn("dog"));
                Assert.That(digits > 0 && pair.Bo.Objects.Count == 1, "both threads to have run");
            }
        }

        public static void AProcessExitsWithAClientThatWasNeverDisposed()
        {
            string arguments = $"\"{typeof(Runner).Assembly.Location}\" \"{Runner.Vectors}\" {Runner.Server} --abandon";
            using (Process child = Process.Start(Type.GetType("Mono.Runtime") != null ? "mono" : "dotnet", arguments))
            {
                bool exited = child.WaitForExit(20000);
                if (!exited) child.Kill();
                Assert.That(exited && child.ExitCode == 0, "the process to exit");
            }
        }

        internal static Client Abandoned() => new Pair().Bo.Client;

        static int Threads(INetwork network) =>
            ((List<Thread>)typeof(RealNetwork).GetField("threads", BindingFlags.NonPublic | BindingFlags.Instance).GetValue(network)).ToArray().Count(thread => thread.IsAlive);

        // This process's sockets on the network. The runtimes keep local ones of their own.
        static int Sockets()
        {
            string[] inodes = new[] { "tcp", "tcp6", "udp", "udp6" }.Select(kind => "/proc/self/net/" + kind).Where(File.Exists).SelectMany(File.ReadAllLines)
                .Select(row => $"socket:[{row.Split((char[])null, StringSplitOptions.RemoveEmptyEntries)[9]}]").ToArray();
            var target = new byte[64];
            return Enumerable.Range(0, 1024).Count(fd => inodes.Contains(System.Text.Encoding.ASCII.GetString(target, 0, Math.Max((int)readlink("/proc/self/fd/" + fd, target, (IntPtr)target.Length), 0))));
        }

        [DllImport("tandem")] static extern int tandem_live_handles(out UIntPtr count);
        [DllImport("libc")] static extern IntPtr readlink(string path, [Out] byte[] target, IntPtr room);
    }
}
