using System;
using System.Collections.Generic;
using Tandem.Motion;
using UnityEngine;
using Pose = Tandem.Motion.Pose;

namespace Tandem.Unity
{
    /// <summary>Sends the state of an Animator's first layer with the pose, so that it stays in step with the movement.</summary>
    [RequireComponent(typeof(TandemTransform), typeof(Animator)), AddComponentMenu("Tandem/Animator")]
    public sealed class TandemAnimator : MonoBehaviour
    {
        // In seconds. An Animator that has strayed further is put right.
        const double MostDrift = 0.1;

        /// <summary>The names of the states that are sent, in the same order on every peer.</summary>
        [Tooltip("The names of the states to sync, in the same order on every peer.")]
        public List<string> States = new List<string>();

        /// <summary>The names of up to four float parameters that are sent.</summary>
        [Tooltip("Up to four float parameters, as for blend trees.")]
        public List<string> Floats = new List<string>();

        Animator animator;
        List<int> states, floats;

        // A pose's animation is a state's place in the list, from 1, and its normalized time as seconds.
        internal void Describe(ref Pose pose)
        {
            AnimatorStateInfo state = animator.GetCurrentAnimatorStateInfo(0);
            int id = states.IndexOf(state.shortNameHash) + 1;
            if (id > 0)
                pose.Animation = new Motion.Animation { Id = id, Time = new TimeSpan((long)(state.normalizedTime * (double)TimeSpan.TicksPerSecond)), Speed = state.length > 0.001f ? 1 / state.length : 0 };
            for (int i = 0; i < floats.Count; i++) pose.Numbers[i] = animator.GetFloat(floats[i]);
        }

        internal void Show(Pose pose)
        {
            for (int i = 0; i < floats.Count; i++) animator.SetFloat(floats[i], (float)pose.Numbers[i]);
            if (pose.Animation.Id < 1 || pose.Animation.Id > states.Count) return;
            AnimatorStateInfo state = animator.GetCurrentAnimatorStateInfo(0);
            double played = pose.Animation.Time.TotalSeconds;
            int wanted = states[pose.Animation.Id - 1];
            if (state.shortNameHash != wanted || Math.Abs(state.normalizedTime - played) * state.length > MostDrift) animator.Play(wanted, 0, (float)played);
        }

        void Awake()
        {
            animator = GetComponent<Animator>();
            states = States.ConvertAll(Animator.StringToHash);
            floats = Floats.GetRange(0, Math.Min(Floats.Count, Numbers.Count)).ConvertAll(Animator.StringToHash);
            if (Floats.Count > Numbers.Count) Debug.LogWarning($"Tandem: only the first {Numbers.Count} floats of {name} are synced");
        }
    }
}
