<?php
use App\Mailer;

class Newsletter extends Mailer
{
    public function publish()
    {
        $mailer = new Mailer();
        return $mailer->deliver(escape_text("news"));
    }
}
