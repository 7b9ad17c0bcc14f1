using System;

namespace Tandem.Motion
{
    /// <summary>One object of an InputSync. It passes between this peer's sender and the receiver as it changes hands.</summary>
    sealed class SyncedBody<TBody, TInput> where TBody : struct, ISynced where TInput : struct, ISynced
    {
        // A new owner's model makes up its delay over this many times that delay.
        const int CatchUpSpan = 4;

        public readonly RoomObject Thing;
        public TBody Body;

        /// <summary>Null unless this peer drives the object.</summary>
        public InputSender<TBody, TInput> Sender;
        public InputReceiver<TBody, TInput> Receiver;
        public long GoneAt;

        readonly Rulebook<TBody, TInput> rules;
        Pose pose;
        long shownAt;
        bool shown, forgotten;

        public SyncedBody(Rulebook<TBody, TInput> rules, RoomObject thing)
        {
            Thing = thing;
            Receiver = new InputReceiver<TBody, TInput>(this.rules = rules);
        }

        public long Time => Sender == null && shown ? shownAt : Now;
        long Now => Thing.Room.FrameTime;

        public bool Draw(out Pose drawn)
        {
            drawn = Sender?.Started == true ? Sender.Draw(Now) : pose;
            return Sender?.Started == true || shown;
        }

        public void Follow()
        {
            if (Sender != null || !(shown = Receiver.Show(Now, out pose))) return;
            pose.Teleport |= forgotten;
            forgotten = false;
            shownAt = Receiver.Player.Shown;
            Body = Receiver.Player.Body;
        }

        public void Forget()
        {
            forgotten |= shown;
            shown = false;
            Sender = null;
            Receiver = new InputReceiver<TBody, TInput>(rules);
        }

        /// <summary>Carries on from the last owner's body, brought up to the present.</summary>
        public void TakeOver()
        {
            InputPlayer<TBody, TInput> player = Receiver.Player;
            Sender = new InputSender<TBody, TInput>(rules);
            if (player.Marks.Count == 0) return;
            long behind = Math.Min(Now - player.Shown, InputReceiver<TBody, TInput>.Leap);
            player.PlayTo(Math.Max(Now, player.LastTick * rules.Tick));
            Body = player.Body;
            Sender.Cuts = player.Cuts;
            Sender.Tween.Uncut = shown && player.Tween.Uncut;
            if (!shown || player.Tween.Uncut) return;
            Sender.Tween.Slip.Add(Now, rules.Fade, pose, player.Tween.Body(Now));
            Sender.Tween.Slip.Least = CatchUpSpan * behind;
        }

        /// <summary>Has the receiver carry on from what this peer last drew.</summary>
        public void LetGo()
        {
            if (!Thing.InSight) Forget();
            InputSender<TBody, TInput> was = Sender;
            InputPlayer<TBody, TInput> player = Receiver.Player;
            Sender = null;
            if (was == null || player.Marks.Count == 0) return;
            Receiver.StartAt(Now);
            player.PlayTo(shownAt = was.Started ? Math.Min(Now, was.Tween.Start + rules.Tick) : Now);
            if (!was.Started) return;
            pose = was.Tween.Model(Now, shownAt);
            player.Tween.Slip.Add(shownAt, rules.Fade, pose, player.Tween.Body(shownAt));
            shown = true;
        }
    }
}
