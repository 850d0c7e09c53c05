<?php
namespace App;

interface Sender
{
    public function deliver($text);
}

trait Signs
{
    public function sign($text)
    {
        return escape_text($text);
    }
}

class Mailer implements Sender
{
    use Signs;

    public function deliver($text)
    {
        return $this->sign($text);
    }
}

function escape_text($text)
{
    return trim($text);
}
