using System;
using System.Linq;
using System.Reflection;
using Tandem.Unity;
using UnityEngine;

namespace Tandem.Tests
{
    static class ComponentTests
    {
        public static void TheSamplesAvatarsAppearMoveWaveAndVanish()
        {
            var prefab = new GameObject("Avatar");
            GameObject.Scene.Remove(prefab);
            prefab.AddComponent<TandemObject>();
            prefab.AddComponent<TandemTransform>();
            prefab.AddComponent<Animator>();
            prefab.AddComponent<Walker>();
            prefab.AddComponent<TandemAnimator>().States.Add("Run");
            prefab.GetComponent<TandemAnimator>().Floats.Add("Lean");
            Func<int> avatars = () => GameObject.Scene.Count(o => o.name == "Avatar(Clone)");

            TandemSpawner ada = Game("Ada", prefab);
            Pair.Until(() => avatars() == 1, GameObject.RunFrame);
            TandemSpawner bo = Game("Bo", prefab);
            Pair.Until(() => avatars() == 4, GameObject.RunFrame);
            TandemObject own = ada.Find(ada.GetComponent<TandemConnection>().Room.Objects[0]), shown = bo.Find(bo.GetComponent<TandemConnection>().Room.Objects[0]);
            Assert.That(own.Mine && !shown.Mine && shown.transform.position.y == 1, "Ada's avatar where she spawned it");

            int run = Animator.StringToHash("Run"), lean = Animator.StringToHash("Lean");
            own.transform.position = new Vector3(3, 1, 0);
            own.GetComponent<TandemTransform>().Teleport();
            own.GetComponent<Animator>().Play(run, 0, 0);
            own.GetComponent<Animator>().SetFloat(lean, 0.5f);
            Input.Jumps = true;
            GameObject.RunFrame();
            Input.Jumps = false;
            Animator seen = shown.GetComponent<Animator>();
            Pair.Until(() => shown.transform.position.x == 3 && seen.GetCurrentAnimatorStateInfo(0).shortNameHash == run && seen.GetFloat(lean) == 0.5f && Debug.Lines.Count == 4, GameObject.RunFrame);
            Assert.Equal(Debug.Lines.Count(line => line == "Ada waves: hello"), 2);

            UnityEngine.Object.Destroy(ada.gameObject);
            Pair.Until(() => avatars() == 1, GameObject.RunFrame);
            UnityEngine.Object.Destroy(bo.gameObject);
            Assert.Equal(avatars(), 0);
        }

        public static void ComingBackToTheAppDoesNotEndTheGamesOwnPause()
        {
            TandemConnection connection = Connection();
            MethodInfo onPause = typeof(TandemConnection).GetMethod("OnApplicationPause", BindingFlags.Instance | BindingFlags.NonPublic);
            Func<bool, bool> pausedAfter = away =>
            {
                onPause.Invoke(connection, new object[] { away });
                return connection.Client.Paused;
            };
            Assert.That(!pausedAfter(false) && pausedAfter(true) && !pausedAfter(false), "the client to pause with the app");
            connection.Client.Pause();
            Assert.That(pausedAfter(true) && pausedAfter(false), "the game's pause to hold");
            UnityEngine.Object.Destroy(connection.gameObject);
        }

        public static void ADestroyedConnectionDoesNotConnectAgain()
        {
            TandemConnection connection = Connection();
            Client client = connection.Client;
            UnityEngine.Object.Destroy(connection.gameObject);
            Assert.That(connection.Client == client && client.Error.Code == ErrorCode.Closed, "the same client, closed");
        }

        static TandemConnection Connection()
        {
            TandemConnection connection = new GameObject("Connection").AddComponent<TandemConnection>();
            connection.Address = Runner.Server;
            return connection;
        }

        static TandemSpawner Game(string name, GameObject prefab)
        {
            var game = new GameObject(name);
            TandemConnection connection = game.AddComponent<TandemConnection>();
            connection.Address = Runner.Server;
            connection.App = "avatars" + System.Diagnostics.Process.GetCurrentProcess().Id;
            connection.PlayerName = name;
            game.AddComponent<TandemSpawner>().Prefabs.Add(prefab.GetComponent<TandemObject>());
            game.AddComponent<Lobby>();
            return game.GetComponent<TandemSpawner>();
        }
    }
}
