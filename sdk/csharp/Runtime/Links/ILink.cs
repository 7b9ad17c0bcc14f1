using System;
using Tandem.Wire;

namespace Tandem.Links
{
    /// <summary>One connection's two lanes. No method blocks.</summary>
    interface ILink
    {
        bool IsOpen { get; }

        /// <summary>Why the link has ended, or null.</summary>
        TandemException Error { get; }

        /// <summary>The server's key, if the transport has one.</summary>
        string Key { get; }

        long HeardAt { get; }

        /// <summary>The ordered bytes that are not known to have arrived.</summary>
        long Unacked { get; }

        /// <summary>Set while a datagram would be dropped, or would grow stale in a queue.</summary>
        bool Congested { get; }

        Stats Stats { get; }

        /// <summary>Hands over the datagrams that have come, and tells of those that were lost.</summary>
        void Receive(long now, ILaneListener listener);

        /// <summary>Appends the ordered bytes that have come.</summary>
        void Read(Writer into);

        void Write(Reader bytes);

        /// <summary>A receipt that is not zero comes back in Lost if the datagram does not arrive.</summary>
        void SendDatagram(Reader bytes, long receipt, bool urgent);

        /// <summary>Sends what is queued, and returns when to be called again.</summary>
        long Flush(long now);

        void Close(TandemException reason);
    }

    interface ILaneListener
    {
        void Datagram(long now, Reader bytes);
        void Lost(long receipt);
    }

    /// <summary>The clock and the links of a session: real ones, or a test's.</summary>
    interface INetwork
    {
        long Now { get; }
        bool HasUdp { get; }
        ILink Dial(Address address, Transport transport);

        /// <summary>Has advance called, on another thread, at the deadline that it returns and whenever a link has news.</summary>
        void Pump(Func<long> advance);

        /// <summary>Has the pump run at once.</summary>
        void Wake();

        /// <summary>Lets a moment pass. It returns false where nothing can wait, as in a browser.</summary>
        bool Rest();

        /// <summary>Waits for the pump and all links to end.</summary>
        void Stop();
    }

    /// <summary>A WebSocket's binary messages.</summary>
    interface IMessageSocket
    {
        /// <summary>Why the socket has ended, or null. Messages may still wait.</summary>
        string Failure { get; }

        /// <summary>The messages that have come, each as `bytes`. They are the caller's until the next call.</summary>
        Reader Take();

        void Send(Reader message);
        void Flush();

        /// <summary>Closes the socket once what was sent has left.</summary>
        void Close();
    }
}
