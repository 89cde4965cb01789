using System;

namespace GoapKit
{
    /// <summary>Frees a handle when it is disposed of, or else when it is collected.</summary>
    internal sealed class Ownership : IDisposable
    {
        private ulong handle;

        public Ownership(ulong handle) => this.handle = handle;

        ~Ownership() => _ = Native.goap_free(handle);

        public void Dispose()
        {
            GoapException.Check(Native.goap_free(handle));
            handle = 0;
            GC.SuppressFinalize(this);
        }

        /// <summary>Refuses a native library that is older than these declarations.</summary>
        public static void CheckVersion()
        {
            uint version = Native.goap_interface_version();
            if (version < Native.GOAP_INTERFACE_VERSION)
            {
                throw new NotSupportedException(
                    $"The native library has interface {version}, but {Native.GOAP_INTERFACE_VERSION} is needed.");
            }
        }
    }
}
