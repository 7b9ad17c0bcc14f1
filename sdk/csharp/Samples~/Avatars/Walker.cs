using Tandem;
using Tandem.Unity;
using UnityEngine;

// Put this on the "Avatar" prefab, beside a TandemTransform.
public sealed class Walker : MonoBehaviour
{
    static readonly Rpc<string> Wave = new Rpc<string>("wave");

    TandemObject networked;

    void Awake()
    {
        networked = GetComponent<TandemObject>();
        networked.Handle(Wave, (from, greeting) => Debug.Log($"{from.Name} waves: {greeting}"));
    }

    void Update()
    {
        if (!networked.Mine) return;
        transform.position += new Vector3(Input.GetAxis("Horizontal"), 0, Input.GetAxis("Vertical")) * (5 * Time.deltaTime);
        if (Input.GetButtonDown("Jump")) networked.Send(Wave, Target.All, "hello");
    }
}
