using System;
using System.Runtime.ExceptionServices;
using System.Security.Cryptography;
using System.Threading.Tasks;
using Tandem.Links;
using Tandem.Sessions;

namespace Tandem
{
    /// <summary>
    /// One connection to a server, in at most one room at a time. It belongs to one thread. Rooms change, events are raised
    /// and tasks complete only inside <see cref="Poll"/>, while a background thread keeps the connection alive.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        // The game's thread and the pump share the session, each under the gate.
        internal readonly object Gate = new object();
        internal readonly Session Session;

        readonly INetwork network;
        Inbox inbox = new Inbox();
        Greeting greeting;
        ExceptionDispatchInfo thrown;
        long pumpDeadline;
        bool polling, paused, unfinished, reconnecting, disposed;

        internal Client(string address, ClientOptions options, INetwork network)
        {
            this.network = network;
            var secret = new byte[16];
            using (var random = RandomNumberGenerator.Create()) random.GetBytes(secret);
            Session = new Session(Now, network, address, options, secret);
            network.Pump(Pump);
        }

        /// <summary>Raised once, when the connection ends for good.</summary>
        public event Action<TandemException> Closed;

        /// <summary>Whether the server has accepted the client and the connection has not ended, as of the last Poll.</summary>
        public bool Connected => greeting != null && Error == null;

        /// <summary>Whether the server has fallen silent and the client is trying to resume. Requests can still be made.</summary>
        public bool Reconnecting => reconnecting && Error == null;

        /// <summary>Whether the client is between Pause and Unpause.</summary>
        public bool Paused => paused;

        /// <summary>Why the connection ended, or null.</summary>
        public TandemException Error { get; private set; }

        /// <summary>This player's id in saves, scores and bans. It is no secret, and empty until the client is connected.</summary>
        public string Account => greeting?.Account ?? "";

        /// <summary>The name of the server's region, or empty. Joining by a code can change it.</summary>
        public string Region => greeting?.Region ?? "";

        /// <summary>The connection's figures, as of now.</summary>
        public Stats Stats { get { lock (Gate) return Session.Stats; } }

        internal long Now => network.Now;

        /// <summary>
        /// Starts to connect to host:port, host:port#KEY, https://host/prefix, wss://host/prefix or ws://host:port.
        /// Requests can be made at once; if the server cannot be reached, they fail with the reason.
        /// </summary>
        public static Client Connect(string address, ClientOptions options = null)
        {
            options = options ?? new ClientOptions();
            return new Client(address, options, RealNetwork.For(options.Transport));
        }

        /// <summary>
        /// Sends what is queued, and applies what has come. Call it once a frame. It returns early when a join finishes, so
        /// that the game can add handlers before the first event. If a handler throws, Poll finishes and then throws that.
        /// </summary>
        public void Poll()
        {
            if (polling || Error != null || current?.IsUpdating == true) return;
            if (paused)
            {
                Flush();
                return;
            }
            polling = true;
            try
            {
                TandemException ended = Exchange();
                unfinished = !ReadInbox();
                if (!unfinished && ended != null) End(ended);
                else if (!unfinished) PollSurvey();
            }
            finally { polling = false; }
            Rethrow();
        }

        /// <summary>Sends what the game has queued. Without it the next Poll does, a frame later.</summary>
        public void Flush()
        {
            lock (Gate) Send();
        }

        /// <summary>
        /// Declares that the game is busy, as with loading a level. Until Unpause, events queue and streams keep their newest
        /// value. A host keeps its role through 10 s of a pause, where it would lose it after 3 s without a Poll.
        /// </summary>
        public void Pause() => SetPaused(true);

        /// <summary>Ends a Pause. The next Poll raises what has queued.</summary>
        public void Unpause() => SetPaused(false);

        /// <summary>Replaces the login token. A client logs in again at each node, so renew the token before it expires.</summary>
        public void SetToken(string token)
        {
            lock (Gate) Session.SetToken(token);
        }

        /// <summary>Breaks the connection and resumes on a new one, as when the device has changed its network.</summary>
        public void Reconnect()
        {
            lock (Gate) Session.Drop();
            Flush();
        }

        /// <summary>Polls until a task is done, for scripts and tests. A game awaits the task instead.</summary>
        public void Wait(Task task)
        {
            if (task == null) throw new ArgumentNullException(nameof(task));
            while (!task.IsCompleted)
            {
                if (polling || paused || current?.IsUpdating == true)
                    throw new TandemException(ErrorCode.BadRequest, "Wait cannot finish inside a handler, an Update or a pause; await the task");
                if (Error != null) throw Error;
                Poll();
                if (task.IsCompleted) break;
                Flush();
                if (!network.Rest()) throw new TandemException(ErrorCode.BadRequest, "a browser cannot Wait; await the task");
            }
            task.GetAwaiter().GetResult();
        }

        /// <summary>Polls until a task is done, and returns its result.</summary>
        public T Wait<T>(Task<T> task)
        {
            Wait((Task)task);
            return task.Result;
        }

        /// <summary>Leaves the room and ends the connection. It first waits for queued requests to arrive: a round trip, and 2 s at the most.</summary>
        public void Dispose()
        {
            if (disposed) return;
            disposed = true;
            Room?.Leave(); // the word that the connection is closing may be lost; a request is not
            lock (Gate)
            {
                Flush();
                Session.Close(Now + Session.Linger);
            }
            while (Pump() != Nanos.Never && network.Rest()) { }
            var closed = new TandemException(ErrorCode.Closed, "the client is closed");
            Abort(closed);
            network.Stop();
            End(closed);
            if (!polling) Rethrow();
        }

        /// <summary>Keeps what a game's handler threw for the end of Poll, so that the room stays whole.</summary>
        internal void Caught(Exception e) => thrown = thrown ?? ExceptionDispatchInfo.Capture(e);

        void Rethrow()
        {
            ExceptionDispatchInfo first = thrown;
            thrown = null;
            first?.Throw();
        }

        void SetPaused(bool value)
        {
            paused = value;
            lock (Gate) Session.SetPaused(Now, value);
            Flush();
        }

        long Pump()
        {
            lock (Gate) return pumpDeadline = Advance();
        }

        long Advance() => Math.Min(Session.Advance(Now), AdvanceProbes());

        void Send()
        {
            long deadline = Advance();
            if (deadline < pumpDeadline - Nanos.Milli) network.Wake();
            pumpDeadline = Math.Min(pumpDeadline, deadline);
        }

        TandemException Exchange()
        {
            lock (Gate)
            {
                Session.Polled(Now);
                Send();
                reconnecting = Session.Reconnecting;
                greeting = Session.Greeting;
                if (InRoom) current.BeginFrame();
                if (unfinished) return null;
                inbox = Session.Take(Now, inbox);
                return Session.Error;
            }
        }

        void Abort(TandemException error)
        {
            lock (Gate)
            {
                Session.Fail(error);
                Send();
            }
        }

        void End(TandemException error)
        {
            if (Error != null) return;
            Error = error;
            inbox.Clear();
            bool was = polling;
            polling = true; // the last handlers must not Wait either
            current?.End(error);
            FailAll(error);
            EndSurvey(error);
            try { Closed?.Invoke(error); }
            catch (Exception e) { Caught(e); }
            polling = was;
        }
    }
}
