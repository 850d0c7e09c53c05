namespace Billing
{
    public interface IPayable
    {
        void Pay();
    }

    public partial class Invoice : IPayable
    {
        public void Pay()
        {
            Print();
        }
    }
}
