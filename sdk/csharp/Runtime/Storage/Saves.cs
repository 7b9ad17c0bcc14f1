using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>What is in one of a player's slots.</summary>
    public sealed class Save
    {
        internal Save(Reader r)
        {
            Slot = r.Text();
            When = DateTimeOffset.FromUnixTimeSeconds(0).AddTicks(Nanos.Clamp(r.Fixed(), 0, 1L << 57) * 10);
            Version = r.Text();
            Size = r.Small();
        }

        /// <summary>The name that it was saved under.</summary>
        public string Slot { get; }

        /// <summary>When it was saved, by the server's clock.</summary>
        public DateTimeOffset When { get; }

        /// <summary>That of the game that saved.</summary>
        public string Version { get; }

        /// <summary>The bytes of its file.</summary>
        public int Size { get; }
    }

    public sealed partial class Client
    {
        /// <summary>Lists this player's saves of this app, the newest first.</summary>
        public Task<IReadOnlyList<Save>> Saves() => AskStore<IReadOnlyList<Save>>(FrameType.ListSaves, w => { }, (ref Reader r) =>
        {
            var saves = new List<Save>();
            for (int left = r.Count(); left > 0; left--) saves.Add(new Save(r.Nested()));
            return saves;
        });

        /// <summary>Gives one of this player's saves as a file for <see cref="RoomOptions.Saved"/>.</summary>
        public Task<byte[]> ExportSave(string slot) => AskStore(FrameType.ReadSave, w => w.Text(slot), (ref Reader r) => r.Bytes());

        /// <summary>Empties one of this player's slots.</summary>
        public Task DeleteSave(string slot) => AskStore<bool>(FrameType.DeleteSave, w => w.Text(slot), null);
    }

    public sealed partial class Room
    {
        /// <summary>
        /// Stores the room in a slot of its creator's, for <see cref="RoomOptions.Load"/>. Only the host can. It is done once
        /// it is on disk. Inside an Update it follows the update, if that succeeds.
        /// </summary>
        public Task Save(string slot) => AskToSave<bool>(FrameType.Save, w => w.Uint(Term).Text(slot), null);

        /// <summary>Like Save, but gives a file for <see cref="RoomOptions.Saved"/>, and stores nothing.</summary>
        public Task<byte[]> Export() => AskToSave(FrameType.Export, w => w.Uint(Term), (ref Reader r) => r.Bytes());

        Task<T> AskToSave<T>(FrameType type, Action<Writer> write, ReplyReader<T> read)
        {
            var promise = new Promise<T>();
            Action<TandemException> ask = error =>
            {
                if ((error ?? Error) != null) promise.Failed(error ?? Error);
                else
                {
                    SettleKeptObjects();
                    Client.AskStore(type, write, read, promise);
                }
            };
            if (batch == null) ask(null);
            else batch.Finished += ask;
            return promise.Task;
        }
    }
}
