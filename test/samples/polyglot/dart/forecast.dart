part of 'weather.dart';

String forecast() {
  return 'rain';
}
