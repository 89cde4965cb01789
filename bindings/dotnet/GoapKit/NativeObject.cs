using System;
using System.ComponentModel;

namespace GoapKit
{
    /// <summary>Something that lives in the native library.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public abstract class NativeObject
    {
        private protected NativeObject(ulong handle) => Handle = handle;

        internal unsafe delegate GoapResult Lister<T>(T* buffer, nuint capacity, nuint* count)
            where T : unmanaged;

        internal ulong Handle { get; set; }

        /// <summary>Throws if a call failed, and keeps its objects from being finalised during it.</summary>
        internal void Check(GoapResult result, NativeObject? argument = null)
        {
            GC.KeepAlive(this);
            GC.KeepAlive(argument);
            GoapException.Check(result);
        }

        internal unsafe string Text(GoapResult result, byte** text, NativeObject? argument = null)
        {
            Check(result, argument);
            return Utf8.Read(*text);
        }

        internal unsafe TItem[] List<T, TItem>(Lister<T> list, Converter<T, TItem> wrap)
            where T : unmanaged
        {
            nuint count = 0;
            Check(list(null, 0, &count));
            var items = new T[count];
            fixed (T* buffer = items)
            {
                Check(list(buffer, count, &count));
            }
            return Array.ConvertAll(items, wrap);
        }

        internal static ulong HandleOf(NativeObject argument) =>
            (argument ?? throw new ArgumentNullException(nameof(argument))).Handle;
    }
}
