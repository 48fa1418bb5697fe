using System.Buffers;
using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Tenrill.Tests;

public unsafe class SharingTests
{
    [Fact]
    public void TensorFlowHoldsTheManagedAddress()
    {
        var random = new Random(1);
        for (int round = 0; round < 200; round++)
        {
            var values = new AlignedArray<System.Numerics.Complex>(random.Next(1, 50));
            int releases = 0;
            var x = Tensor.Share(values, [values.Length], () => releases++);
            using (Tensor column = Ops.Reshape(x, [-1, 1]))
            {
                x.Dispose();
                Assert.True(column.Read<System.Numerics.Complex, bool>(held => held == values.Span));
                Assert.Equal((true, 0), (column.IsShared, releases));
            }
            Assert.Equal(1, releases);
        }
    }

    [Fact]
    public void WhatCannotBeSharedIsRefusedAndUnpinned()
    {
        var memory = new CountedMemory(8);
        int releases = 0;
        var error = Assert.Throws<ArgumentException>(() => Tensor.Share(memory.Memory[1..], [7], () => releases++));
        Assert.Contains("4 bytes past a multiple of 64", error.Message);
        Assert.Throws<TenrillException>(() => Tensor.Share(memory.Memory, [9], () => releases++));
        Assert.Equal((2, 2, 2), (memory.Pins, memory.Unpins, releases));
        Assert.Equal(0, Tensor.Share(Memory<float>.Empty, [0]).Length);
    }

    [Fact]
    public void AFrameTakesUnder256ManagedBytes()
    {
        var frame = new AlignedArray<byte>(1080 * 1920 * 3);
        Tensor.Share(frame, [1080, 1920, 3]).Dispose();
        long before = GC.GetAllocatedBytesForCurrentThread();
        Tensor.Share(frame, [1080, 1920, 3]).Dispose();
        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 255);
    }

    [Fact]
    public void AReaderKeepsTheMemoryWhateverHappensToTheTensor()
    {
        int releases = 0;
        var x = Tensor.Share(new AlignedArray<int>([1, 2]), [2], () => releases++);
        TensorLease<int> lease = x.Lease<int>();
        ReadOnlyMemory<int> memory = lease.Memory;
        MemoryHandle pin = memory[1..].Pin();
        x.Dispose();
        Support.Collect();
        Assert.Equal([1, 2], lease.Span);
        lease.Dispose();
        Assert.Throws<ObjectDisposedException>(() => memory.ToArray());
        Assert.Equal((2, 0), (*(int*)pin.Pointer, releases));
        pin.Dispose();
        Assert.Equal(1, releases);

        var y = Tensor.Share(new AlignedArray<int>(1), [], () => releases++);
        y.Read<int>(_ =>
        {
            y.Dispose();
            Assert.Equal(1, releases);
        });
        Assert.Equal(2, releases);
    }

    [Fact]
    public void ItGoesThroughDLPack()
    {
        var values = new AlignedArray<float>([1, 2]);
        using var again = Tensor.FromDLPack(Tensor.Share(values, [2]).ToDLPack());
        Assert.True(again.Read<float, bool>(held => held == values.Span));
    }

    [Fact]
    public void AHundredThousandSurviveCompactionOnEightThreads()
    {
        const int Count = 100_000;
        Support.Collect();
        long objects = TensorFlowRuntime.LiveObjects;
        long pinned = GC.GetGCMemoryInfo().PinnedObjectsCount;
        var releases = new int[Count];
        int wrong = 0;
        int next = -1;

        // Plain arrays, which the collector would move but for the pin.
        void ShareOne(int id)
        {
            var array = new int[32];
            var found = GCHandle.Alloc(array, GCHandleType.Pinned);
            Memory<int> memory = array.AsMemory((int)(-found.AddrOfPinnedObject() & 63) / 4, 16);
            memory.Span.Fill(id);
            var x = Tensor.Share(memory, [16], () => Interlocked.Increment(ref releases[id]));
            found.Free();
            if (id % 500 == 0) GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
            using Tensor doubled = x + x;
            bool isRight = doubled.Read<int, bool>(values => !values.ContainsAnyExcept(2 * id));
            if (!isRight || !x.Read<int, bool>(held => held == memory.Span)) Interlocked.Increment(ref wrong);
            if (id % 2 == 0) x.Dispose();
        }
        Thread[] threads = [.. Enumerable.Range(0, 8).Select(_ => new Thread(() =>
        {
            for (int id; (id = Interlocked.Increment(ref next)) < Count;) ShareOne(id);
        }))];
        Array.ForEach(threads, thread => thread.Start());
        Array.ForEach(threads, thread => thread.Join());
        Support.Collect();

        Assert.Equal(0, wrong);
        Assert.Equal([1], releases.Distinct());
        Assert.Equal(objects, TensorFlowRuntime.LiveObjects);
        // The test runner pins a few buffers of its own.
        Assert.InRange(GC.GetGCMemoryInfo().PinnedObjectsCount, 0, pinned + 10);
    }

    [Theory]
    [InlineData("return")]
    [InlineData("exit")]
    public void AProcessEndsWellWithNothingDisposed(string how)
    {
        using var child = Process.Start(new ProcessStartInfo(Environment.ProcessPath!, [typeof(Program).Assembly.Location, how])
        {
            RedirectStandardOutput = true,
        })!;
        string output = child.StandardOutput.ReadToEnd();
        child.WaitForExit();
        Assert.Equal(("3\n", 0), (output, child.ExitCode));
    }

    private sealed class CountedMemory(int length) : MemoryManager<float>
    {
        private readonly AlignedArray<float> values = new(length);

        public int Pins { get; private set; }

        public int Unpins { get; private set; }

        public override Span<float> GetSpan() => values.Span;

        public override MemoryHandle Pin(int elementIndex = 0)
        {
            Pins++;
            fixed (float* first = &values[elementIndex]) return new(first, pinnable: this);
        }

        public override void Unpin() => Unpins++;

        protected override void Dispose(bool disposing)
        {
        }
    }
}
