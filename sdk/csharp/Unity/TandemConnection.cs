using System;
using UnityEngine;

namespace Tandem.Unity
{
    /// <summary>Owns a client, polls it before other scripts update, and sends after them. Keep it across scenes with DontDestroyOnLoad.</summary>
    [DefaultExecutionOrder(-1000), AddComponentMenu("Tandem/Connection")]
    public sealed class TandemConnection : MonoBehaviour
    {
        /// <summary>The server, as for Client.Connect.</summary>
        public string Address = "localhost:7777";

        /// <summary>As ClientOptions.App.</summary>
        public string App = "demo";

        /// <summary>As ClientOptions.Name.</summary>
        public string PlayerName = "";

        /// <summary>As ClientOptions.Transport.</summary>
        public Transport Transport;

        Client client;
        Room announced;
        bool polled, pausedHere;

        /// <summary>Raised for each room that the client enters, before that room's first event.</summary>
        public event Action<Room> Entered;

        /// <summary>It connects, with the fields above, when it is first used. Set it for other options; the component then owns that one.</summary>
        public Client Client
        {
            get => client = client ?? Client.Connect(Address, new ClientOptions { App = App, Version = Application.version, Name = PlayerName, Transport = Transport });
            set
            {
                if (client != value) client?.Dispose();
                client = value;
            }
        }

        /// <summary>The room that the client is in, or null.</summary>
        public Room Room => client?.Room;

        // Unity runs a frame's fixed steps before its Update, and they need that frame's time.
        void FixedUpdate() => PollOnce();

        void Update()
        {
            try { PollOnce(); }
            finally { polled = false; }
        }

        void PollOnce()
        {
            if (polled) return;
            polled = true;
            Announce(); // a script may have waited for a join
            client?.Poll();
            Announce();
        }

        // The connection's own LateUpdate would come before that of every other script.
        void Awake() => gameObject.AddComponent<TandemFlusher>().Connection = this;

        internal void Flush() => client?.Flush();

        // A pause that the game declared, as for loading a scene, is the game's to end.
        void OnApplicationPause(bool paused)
        {
            if (client == null || (paused ? client.Paused : !pausedHere)) return;
            pausedHere = paused;
            if (paused) client.Pause();
            else client.Unpause();
        }

        // The closed client stays, or another script's OnDestroy would connect a new one that nobody disposes.
        void OnDestroy() => client?.Dispose();

        void Announce()
        {
            if (announced != Room && (announced = Room) != null) Entered?.Invoke(announced);
        }
    }
}
