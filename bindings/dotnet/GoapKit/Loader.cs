using System;
using System.Collections.Generic;
using System.Text;

namespace GoapKit
{
    /// <summary>What the game supplies to domain files. One loader serves any number of loads.</summary>
    public sealed unsafe class Loader : NativeObject, IDisposable
    {
        private readonly Ownership ownership;

        /// <summary>A loader that supplies nothing yet.</summary>
        public Loader() : base(Make()) => ownership = new Ownership(Handle);

        /// <summary>Supplies a file for <see cref="Domain.Parse"/> to include.</summary>
        public Loader File(string name, string contents)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(contents);
            fixed (byte* text = Utf8.Terminated(name), first = bytes)
            {
                Check(Native.goap_loader_add_file(Handle, text, first, (nuint)bytes.Length));
            }
            return this;
        }

        /// <summary>
        /// Supplies a function that a domain file declares. If it returns <see cref="Value.Nothing"/>, there is no
        /// answer: a condition that calls it is false, and an action does not apply.
        /// </summary>
        public Loader Function(Name name, Func<Call, Value> code)
        {
            Check(Native.goap_loader_add_function(Handle, name.Id, Callbacks.Function, Callbacks.Keep(code), Callbacks.Release));
            return this;
        }

        /// <summary>
        /// Makes agents consider only <paramref name="count"/> objects of a type, which the game supplies.
        /// An agent that finds no plan asks for twice as many, up to <paramref name="upTo"/>. The code is told
        /// how many are wanted, and adds them to the list.
        /// </summary>
        public Loader Candidates(Name type, int count, int upTo, Action<Call, int, List<ObjectId>> code)
        {
            Check(Native.goap_loader_add_candidates(
                Handle, type.Id, checked((uint)count), checked((uint)upTo), Callbacks.Supplier, Callbacks.Keep(code), Callbacks.Release));
            return this;
        }

        /// <summary>Lets a domain load without the functions that it declares, as an editor needs.</summary>
        public Loader AllowMissingFunctions()
        {
            Check(Native.goap_loader_allow_missing_functions(Handle));
            return this;
        }

        /// <inheritdoc/>
        public void Dispose() => ownership.Dispose();

        private static ulong Make()
        {
            Ownership.CheckVersion();
            ulong loader;
            GoapException.Check(Native.goap_loader_new(&loader));
            return loader;
        }
    }
}
