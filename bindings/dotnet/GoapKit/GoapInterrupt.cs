namespace GoapKit
{
    /// <summary>When an interrupt ends the running step.</summary>
    public enum GoapInterrupt
    {
        /// <summary>As soon as the step allows it.</summary>
        Immediate,

        /// <summary>When the step has ended by itself.</summary>
        Deferred,

        /// <summary>At once, whatever the step says.</summary>
        Forced,
    }
}
