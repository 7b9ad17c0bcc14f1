using System;
using System.Threading.Tasks;

namespace Tandem
{
    /// <summary>A task that runs its continuations where it is finished, which is inside Poll.</summary>
    sealed class Promise<T> : TaskCompletionSource<T>
    {
        public void Finish(T result, TandemException error)
        {
            if (error == null) TrySetResult(result);
            // A game need not look at a request, since it hears of a failure through Room.Refused.
            else if (TrySetException(error)) GC.KeepAlive(Task.Exception);
        }

        public Task<T> Failed(TandemException error)
        {
            Finish(default(T), error);
            return Task;
        }
    }
}
