namespace Billing
{
    public partial class Invoice
    {
        public void Print() { }
    }
}
