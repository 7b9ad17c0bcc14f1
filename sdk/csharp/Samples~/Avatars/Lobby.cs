using Tandem;
using Tandem.Unity;
using UnityEngine;

// Put this beside a TandemConnection and a TandemSpawner whose prefabs include one named "Avatar".
public sealed class Lobby : MonoBehaviour
{
    async void Start()
    {
        await GetComponent<TandemConnection>().Client.QuickJoin(new RoomOptions { MaxPlayers = 4 });
        await GetComponent<TandemSpawner>().Spawn("Avatar", new Vector3(0, 1, 0), Quaternion.identity);
    }
}
