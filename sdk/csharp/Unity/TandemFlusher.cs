using UnityEngine;

namespace Tandem.Unity
{
    /// <summary>Sends what a frame has queued, after all other scripts. TandemConnection adds it.</summary>
    [DefaultExecutionOrder(1000), AddComponentMenu("")]
    sealed class TandemFlusher : MonoBehaviour
    {
        internal TandemConnection Connection;

        void LateUpdate()
        {
            if (Connection != null) Connection.Flush();
        }
    }
}
