using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Tandem.Motion;
using UnityEngine;

namespace Tandem.Unity
{
    /// <summary>Ties an instance of a prefab to its object in the room, and carries its RPCs. It is bound between Awake and Start.</summary>
    [DisallowMultipleComponent, AddComponentMenu("Tandem/Object")]
    public sealed class TandemObject : MonoBehaviour
    {
        readonly Dictionary<string, Action<ReceivedMessage>> handlers = new Dictionary<string, Action<ReceivedMessage>>();

        /// <summary>The room's object that this instance stands for.</summary>
        public RoomObject RoomObject { get; private set; }

        /// <summary>That of its kind.</summary>
        public Tracker Tracker { get; private set; }

        /// <summary>Whether this peer owns it, and so moves it.</summary>
        public bool Mine => RoomObject != null && RoomObject.Mine && RoomObject.Room.Error == null;

        /// <summary>Sends an RPC about this object.</summary>
        public Task Send<T>(Rpc<T> rpc, Target to, T value) => rpc.Send(RoomObject, to, value);

        /// <summary>Has handler called with the sender and the value of each such RPC about this object. Call it in Awake, so as to miss none.</summary>
        public void Handle<T>(Rpc<T> rpc, Action<Peer, T> handler)
        {
            handlers.TryGetValue(rpc.Name, out Action<ReceivedMessage> earlier);
            handlers[rpc.Name] = earlier + (message =>
            {
                if (message.Value.TryGet(out T value)) handler(message.From, value);
                else Debug.LogWarning($"Tandem: the value of the RPC \"{rpc.Name}\" is no {typeof(T).Name}");
            });
        }

        internal void Bind(RoomObject thing, Tracker tracker)
        {
            RoomObject = thing;
            Tracker = tracker;
        }

        internal void Deliver(ReceivedMessage message)
        {
            if (handlers.TryGetValue(message.Name, out Action<ReceivedMessage> handler)) handler(message);
        }
    }
}
