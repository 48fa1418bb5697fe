namespace Tenrill.Tests;

/// <summary>Ends while tensors, tapes and models are alive, and while other threads use them.</summary>
internal static class Program
{
    private static void Main(string[] arguments)
    {
        var model = Model.Load(Support.Source("examples/demo/model"));
        using var started = new CountdownEvent(4);
        void Work()
        {
            var image = Tensor.Share(new AlignedArray<float>(28 * 28), [1, 28, 28]);
            new GradientTape().Watch(image);
            model.Call(image * 2);
        }
        for (int i = 0; i < 4; i++)
        {
            bool goesOn = i > 0;
            new Thread(() =>
            {
                Work();
                started.Signal();
                while (goesOn) Work();
            })
            { IsBackground = true }.Start();
        }
        started.Wait();
        GC.Collect();
        Console.WriteLine(Ops.Sum(Tensor.Share(new AlignedArray<int>([1, 2]), [2])).Item<int>());
        if (arguments[0] == "exit") Environment.Exit(0);
    }
}
