using System;

namespace Tandem
{
    /// <summary>Removes a handler when it is disposed.</summary>
    sealed class Subscription : IDisposable
    {
        readonly Action remove;

        public Subscription(Action remove) { this.remove = remove; }

        public void Dispose() => remove();
    }
}
