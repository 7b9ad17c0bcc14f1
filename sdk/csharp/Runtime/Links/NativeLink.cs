using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using Tandem.Wire;

namespace Tandem.Links
{
    /// <summary>The two lanes over encrypted UDP, which the C library carries; see "Bare links" in tandem.h.</summary>
    sealed class NativeLink : ILink
    {
        const int Ok = 0, None = 1, FirstCode = 10, KeySize = 44, MostReadAtOnce = 1 << 20;
        // The library reports a loss well before so many later datagrams have left.
        const int MostReceipts = 8192;

        static readonly Lazy<bool> Present = new Lazy<bool>(() =>
        {
            try { return SignalGuard.Load(() => Library.tandem_link_state(0) != Ok); }
            catch (Exception e) when (e is DllNotFoundException || e is EntryPointNotFoundException || e is BadImageFormatException) { return false; }
        });

        readonly ulong handle;
        readonly byte[] buffer = new byte[65536];
        // The library's receipts, which grow, each with the session's.
        readonly KeyValuePair<ulong, long>[] receipts = new KeyValuePair<ulong, long>[MostReceipts];
        Library.LinkStats stats = new Library.LinkStats { Size = (UIntPtr)Marshal.SizeOf<Library.LinkStats>() };
        bool unflushed, closed;

        public NativeLink(Address address, RealNetwork network)
        {
            using (SignalGuard.Hold())
                Check(Library.tandem_link_dial(Encoding.UTF8.GetBytes(address.Keyless + (address.Key == null ? "" : "#" + address.Key) + "\0"), out handle));
            network.StartThread("Tandem link", () =>
            {
                while (WaitForNews()) network.Wake();
                network.Wake();
            });
        }

        public static bool IsPresent => Present.Value;
        public bool IsOpen { get; private set; }
        public TandemException Error { get; private set; }
        public string Key { get; private set; }
        public long HeardAt { get; private set; }
        public long Unacked => (long)Measure().Unacked;
        public bool Congested => false;

        public Stats Stats => new Stats
        {
            Transport = Transport.Udp, Loss = Measure().Loss, Dropped = (long)stats.Dropped,
            BytesSent = (long)stats.BytesSent, BytesReceived = (long)stats.BytesReceived,
            PacketsSent = (long)stats.PacketsSent, PacketsReceived = (long)stats.PacketsReceived,
        };

        public void Receive(long now, ILaneListener listener)
        {
            using (SignalGuard.Hold()) TakeNews(now, listener);
        }

        bool WaitForNews()
        {
            using (SignalGuard.Hold()) return Library.tandem_link_wait(handle, 1) <= None && Library.tandem_link_state(handle) <= None;
        }

        void TakeNews(long now, ILaneListener listener)
        {
            if (Error != null || Check(Library.tandem_link_state(handle)) != Ok) return;
            if (!IsOpen && Library.tandem_link_key(handle, buffer, (UIntPtr)KeySize, out UIntPtr length) == Ok) Key = Encoding.ASCII.GetString(buffer, 0, (int)length);
            IsOpen = true;
            HeardAt = now - (long)(Measure().Silence * Nanos.Second);
            if (listener == null) return;
            while (Library.tandem_link_receive(handle, buffer, (UIntPtr)buffer.Length, out UIntPtr size, out double age) == Ok)
                listener.Datagram(Math.Max(RealNetwork.Elapsed - (long)(age * Nanos.Second), 0), new Reader(buffer, 0, (int)size));
            while (Library.tandem_link_next_lost(handle, out ulong lost) == Ok)
                if (receipts[lost % MostReceipts].Key == lost) listener.Lost(receipts[lost % MostReceipts].Value);
        }

        public void Read(Writer into)
        {
            using (SignalGuard.Hold())
                for (int end = into.Length + MostReadAtOnce; into.Length < end && Library.tandem_link_read(handle, buffer, (UIntPtr)buffer.Length, out UIntPtr size) == Ok;)
                    into.Raw(new Reader(buffer, 0, (int)size));
        }

        public void Write(Reader bytes)
        {
            unflushed = true;
            // The session keeps what it writes, and gives it to the next link.
            using (SignalGuard.Hold())
                if (Library.tandem_link_write(handle, ref bytes.Array[bytes.Position], (UIntPtr)bytes.Left) > None)
                    Close(new TandemException(ErrorCode.Unreachable, TextAt(Library.tandem_last_error())));
        }

        public void SendDatagram(Reader bytes, long receipt, bool urgent)
        {
            unflushed = true;
            using (SignalGuard.Hold())
                if (receipt == 0) Check(Library.tandem_link_send(handle, ref bytes.Array[bytes.Position], (UIntPtr)bytes.Left));
                else if (Check(Library.tandem_link_send_fresh(handle, ref bytes.Array[bytes.Position], (UIntPtr)bytes.Left, urgent ? 1 : 0, out ulong own)) == Ok)
                    receipts[own % MostReceipts] = new KeyValuePair<ulong, long>(own, receipt);
        }

        public long Flush(long now)
        {
            if (Error != null) Close(Error);
            else if (unflushed)
                using (SignalGuard.Hold()) Check(Library.tandem_link_flush(handle));
            unflushed = false;
            return Nanos.Never;
        }

        public void Close(TandemException reason)
        {
            Error = Error ?? reason;
            if (closed) return;
            Measure();
            closed = true;
            using (SignalGuard.Hold())
                Check(Library.tandem_link_close(handle, reason.Code == ErrorCode.Unreachable ? None : FirstCode + Math.Max(reason.Code - ErrorCode.BadRequest, 0)));
        }

        Library.LinkStats Measure()
        {
            Library.LinkStats fresh = stats;
            using (SignalGuard.Hold())
                return !closed && Library.tandem_link_get_stats(handle, ref fresh) == Ok ? stats = fresh : stats;
        }

        int Check(int status)
        {
            if (status > None && Error == null)
                Error = new TandemException(TextAt(Library.tandem_status_name(status)), TextAt(Library.tandem_last_error()), TextAt(Library.tandem_last_limit()));
            return status;
        }

        static string TextAt(IntPtr text)
        {
            var bytes = new Writer();
            for (byte next; (next = Marshal.ReadByte(text, bytes.Length)) != 0;) bytes.Byte(next);
            return Encoding.UTF8.GetString(bytes.Array, 0, bytes.Length);
        }

        static class Library
        {
            const string Name = "tandem";
            const CallingConvention C = CallingConvention.Cdecl;

            [StructLayout(LayoutKind.Sequential)]
            public struct LinkStats
            {
                public UIntPtr Size;
                public double Silence, RoundTrip, Jitter, Loss;
                public ulong BytesSent, BytesReceived, PacketsSent, PacketsReceived, Dropped, Unsent, Unacked;
            }

            [DllImport(Name, CallingConvention = C)] public static extern IntPtr tandem_status_name(int status);
            [DllImport(Name, CallingConvention = C)] public static extern IntPtr tandem_last_error();
            [DllImport(Name, CallingConvention = C)] public static extern IntPtr tandem_last_limit();
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_dial(byte[] address, out ulong link);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_state(ulong link);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_key(ulong link, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr length);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_write(ulong link, ref byte data, UIntPtr size);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_read(ulong link, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr size);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_send(ulong link, ref byte data, UIntPtr size);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_send_fresh(ulong link, ref byte data, UIntPtr size, int urgent, out ulong receipt);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_next_lost(ulong link, out ulong receipt);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_receive(ulong link, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr size, out double age);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_flush(ulong link);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_wait(ulong link, double timeout);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_get_stats(ulong link, ref LinkStats stats);
            [DllImport(Name, CallingConvention = C)] public static extern int tandem_link_close(ulong link, int reason);
        }
    }
}
