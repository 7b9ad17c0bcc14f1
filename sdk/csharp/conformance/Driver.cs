using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Tandem.Conformance
{
    /// <summary>Behaves as `tandem client` does, as far as the conformance suite needs, on the public API alone.</summary>
    sealed partial class Driver
    {
        const int FrameMillis = 8;

        static readonly TextWriter Output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false));

        readonly Client client;
        readonly List<Task> open = new List<Task>();
        Task barrier = Task.CompletedTask;

        Driver(Client client) { this.client = client; }

        Room Room => client.Room ?? throw (client.Error ?? new TandemException(ErrorCode.NotInRoom, "join a room first"));

        static int Main(string[] args)
        {
            Func<string, string> flag = name => args.SkipWhile(arg => arg != "--" + name).Skip(1).FirstOrDefault();
            var options = new ClientOptions
            {
                App = flag("app"), Version = flag("app-version"), Name = flag("name"), HostKey = flag("host-key"), Token = flag("token"),
                Identity = flag("identity") == null ? null : Identity.Load(flag("identity")),
                Transport = (Transport)Enum.Parse(typeof(Transport), flag("via") ?? "best", true),
            };
            var lines = new ConcurrentQueue<string>();
            new Thread(() =>
            {
                var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
                for (string line; (line = input.ReadLine()) != null;) lines.Enqueue(line);
                lines.Enqueue(null);
            }) { IsBackground = true }.Start();
            using (Client client = Client.Connect(args[0], options)) return new Driver(client).Run(lines);
        }

        /// <summary>Null is the end of the lines.</summary>
        int Run(ConcurrentQueue<string> lines)
        {
            bool ended = false;
            client.Closed += error =>
            {
                if (error != toldOf && !ended) Print(Event("closed").With(Failure(error)));
            };
            while (client.Error == null && (!ended || open.Count > 0))
            {
                if (ended) client.Unpause();
                Thread.Sleep(FrameMillis);
                while (barrier.IsCompleted && lines.TryDequeue(out string line))
                    if (line == null) ended = true;
                    else if (line.Trim().Length > 0) open.Add(Answer(Json.Parse(line)));
                client.Poll();
                client.Flush();
                Output.Flush();
                open.Find(task => task.IsFaulted)?.Wait(); // a fault of the driver's own
                open.RemoveAll(task => task.IsCompleted);
            }
            if (client.Error != null) Console.Error.WriteLine(client.Error.Message);
            return client.Error == null ? 0 : 1;
        }

        async Task Answer(Record request)
        {
            var answer = new Record { ["id"] = request.Any("id"), ["ok"] = true };
            try { answer.With(await Do(request)); }
            catch (TandemException error) { answer.With(Failure(error))["ok"] = false; }
            Print(answer);
        }

        static Record Failure(TandemException error) => new Record { ["error"] = error.CodeName, ["detail"] = error.Message }.IfSet("limit", error.Limit);
        static void Print(Record line) => Output.Write(Json.Print(line) + "\n");

        static async Task<Record> Done(Task task)
        {
            await task;
            return null;
        }

        static async Task<Record> Gives<T>(Task<T> task, Func<T, Record> describe) => describe(await task);
        static Task<Record> Gives<T>(string key, Task<T> task) => Gives(task, result => new Record { { key, result } });

        static Task<Record> AtOnce(Action action)
        {
            action();
            return Task.FromResult<Record>(null);
        }
    }
}
